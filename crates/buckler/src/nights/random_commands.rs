//! Makes up commands from their schema, so that a new command or field is tried with no word written here.

use serde_json::{Map, Value, json};

use super::chance::Chance;

const DICE: &[&str] =
    &["1", "7", "d6", "2d6+3[slashing]", "3d6[fire]+1d4[poison]", "d4-5", "8d6", "2d6!", "4d6kh3", "d8ro<3", "40"];
const WILD_DICE: &[&str] = &[
    "0",
    "-9",
    "1000d6",
    "999d2+1d4[fire]",
    "300d1000000",
    "2147483647",
    "2147483647[fire]+2147483647[cold]",
    "-2147483648",
    "4294967296",
    "999999999999",
    "9223372036854775807",
    "4611686018427387904*d1",
    "1000000*1000000*1000000*d6",
    "d20*d20*d20/d4",
    "10d2!",
    "100d20rr<20",
    "((((((((((((((((((((((((((((((((d6+1)*2+1)*2+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)+1)",
    "5[fire]-9[cold]",
];
pub const WILD_NUMBERS: &[i64] =
    &[0, -1, 21, 100, 255, 500, 1000, -1000, 1_000_000, i32::MAX as i64, i32::MIN as i64, u32::MAX as i64, i64::MAX];
const WILD_WORDS: &[&str] = &["", " ", "<b>\"&'", "İß\u{202e}🎲\n\0", "Multiattack", "none"];
const CONDITIONS: &[&str] = &[
    "prone",
    "paralyzed",
    "unconscious",
    "concentrating",
    "invisible",
    "poisoned",
    "exhaustion",
    "stable",
    "dead",
    "blessed",
    "petrified",
    "weakened",
    "marked",
];
const SPELLS: &[&str] = &[
    "Fireball",
    "Hold Person",
    "Scorching Ray",
    "Magic Missile",
    "Cure Wounds",
    "Sacred Flame",
    "Spirit Guardians",
    "Web",
    "Guiding Bolt",
    "Mass Healing Word",
    "Ice Storm",
    "Sleep",
];
const BUFFS: &[&str] = &["Haste", "Rage", "Bless", "Dodge", "Bardic Inspiration", "Inspiration", "Hunter's Mark"];
const MONSTERS: &[&str] = &["goblin", "zombie", "wolf", "mage", "troll", "ghoul", "adult red dragon"];

/// The mind of someone who looks at `view`, and sends whatever comes into it.
pub struct RandomCommands<'a> {
    pub chance: &'a mut Chance,
    pub schema: &'a Value,
    pub view: &'a Value,
    /// One value in this many is at a limit, or past it.
    pub sanity: usize,
    /// The combatant named first, whose sheet the later names come from.
    pub subject: Option<&'a Value>,
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn column(rows: &Value, key: &str) -> Vec<Value> {
    list(rows).iter().map(|row| row[key].clone()).collect()
}

impl<'a> RandomCommands<'a> {
    pub fn any_command(&mut self) -> Value {
        self.value("", self.schema, 0)
    }

    pub fn command(&mut self, kind: &str) -> Value {
        let shape = list(&self.schema["oneOf"]).iter().find(|shape| shape["properties"]["type"]["const"] == kind);
        self.value("", shape.unwrap_or(self.schema), 0)
    }

    pub fn one(&mut self, items: &'a [Value]) -> &'a Value {
        items.get(self.chance.below(items.len())).unwrap_or(&Value::Null)
    }

    pub fn is_wild(&mut self) -> bool {
        self.chance.one_in(self.sanity)
    }

    pub fn dice(&mut self) -> Value {
        let kinds = if self.is_wild() { WILD_DICE } else { DICE };
        self.chance.pick(kinds).into()
    }

    pub fn number(&mut self, most: usize) -> Value {
        if self.is_wild() { self.chance.pick(WILD_NUMBERS).into() } else { (1 + self.chance.below(most)).into() }
    }

    /// A command that is still in the log.
    pub fn revision(&mut self) -> Value {
        let log = list(&self.view["log"]);
        self.one(&log[..log.len().min(25)]).get("revision").unwrap_or(&self.view["revision"]).clone()
    }

    fn someone(&mut self, key: &str) -> Value {
        let heroic = matches!(key, "hero" | "heroes" | "rolled_by" | "owner" | "leader") && !self.is_wild();
        let all: Vec<_> =
            list(&self.view["combatants"]).iter().filter(|who| !heroic || who["side"] == "hero").collect();
        let who = all.get(self.chance.below(all.len())).copied();
        if matches!(key, "attacker" | "by") || self.subject.is_none() {
            self.subject = who;
        }
        who.map_or(json!("nobody"), |who| who["id"].clone())
    }

    fn value(&mut self, key: &str, shape: &'a Value, depth: usize) -> Value {
        match shape["$ref"].as_str().and_then(|path| path.strip_prefix("#/$defs/")) {
            Some("CombatantId") => return self.someone(key),
            Some("PromptId") => return self.one(list(&self.view["prompts"]))["id"].clone(),
            Some("Dice") => return self.dice(),
            Some(name) => return self.value(key, &self.schema["$defs"][name], depth),
            None => {}
        }
        let shapes: Vec<_> =
            list(&shape["oneOf"]).iter().chain(list(&shape["anyOf"])).filter(|shape| shape["type"] != "null").collect();
        if let Some(shape) = shapes.get(self.chance.below(shapes.len())) {
            return self.value(key, shape, depth);
        }
        if let Some(fixed) = shape.get("const").or_else(|| Some(self.one(list(shape.get("enum")?)))) {
            return fixed.clone();
        }
        match (list(&shape["type"]).first().unwrap_or(&shape["type"]).as_str(), key) {
            (Some("object"), _) => self.object(shape, depth),
            (Some("array"), _) => {
                let count = if depth < 2 && self.is_wild() { self.chance.below(25) } else { 1 + self.chance.below(3) };
                (0..count).map(|_| self.value(key, &shape["items"], depth)).collect()
            }
            (Some("boolean"), _) => (!self.chance.one_in(4)).into(),
            (Some("integer"), "revision") => self.revision(),
            // Five hundred of anything makes a slow night, and the limit has its own test.
            (Some("integer"), "count") => (1 + self.chance.below(3)).into(),
            (Some("integer"), "dc" | "ac" | "hp" | "total" | "passive" | "spell_dc") => self.number(20),
            (Some("integer"), "die") => self.chance.pick(&[3, 15]).into(),
            (Some("integer"), _) => self.number(5),
            _ => self.word(key),
        }
    }

    fn object(&mut self, shape: &'a Value, depth: usize) -> Value {
        let Some(fields) = shape["properties"].as_object() else { return json!({}) };
        let mut fields: Vec<_> = fields.iter().filter(|(key, _)| *key != "stat_block").collect();
        fields.sort_by_key(|(key, _)| !matches!(key.as_str(), "attacker" | "by" | "target"));
        let (mut object, rarity) = (Map::new(), (fields.len() / 2).max(3));
        for (key, field) in fields {
            let usual = match key.as_str() {
                "attacker" | "target" | "targets" | "caster" | "add" | "monsters" | "sheet" | "hp" | "ac" | "name" => 3,
                "dc" | "damage" | "bonus" if depth < 2 => 2,
                _ => 0,
            };
            let needed = list(&shape["required"]).iter().any(|name| name == key);
            if needed || self.chance.below(4) < usual || depth < 4 && self.chance.one_in(rarity) {
                object.insert(key.clone(), self.value(key, field, depth + 1));
            }
        }
        object.into()
    }

    fn word(&mut self, key: &str) -> Value {
        if self.is_wild() {
            return self.chance.pick(WILD_WORDS).into();
        }
        let who = self.subject.unwrap_or(&Value::Null);
        let names = |lists: &[&Value]| lists.iter().flat_map(|rows| column(rows, "name")).collect::<Vec<_>>();
        let words = |words: &[&str]| words.iter().map(|word| json!(word)).collect::<Vec<_>>();
        let sheet = &who["sheet"];
        let options = match key {
            "damage" => return self.dice(),
            "ward" | "owner" | "leader" => return self.someone(key),
            "add" => words(CONDITIONS),
            "remove" => list(&who["conditions"]).to_vec(),
            "from" => words(MONSTERS),
            "spells" => words(SPELLS),
            "riders" => words(&["Sneak Attack", "Divine Smite"]),
            "resistances" | "immunities" | "vulnerabilities" => words(&["fire", "slashing"]),
            "title" | "prepared" => words(&["The crypt", "The bridge"]),
            "tags" => words(&["2 piercing", "ignores armor", "area", "crew", "magical", "4294967295 piercing"]),
            "text" => words(&["Bog adder\nHorde, small\nHP 3; Armor 0\nDamage bite d6 (close)"]),
            "action" | "multiattack" | "option_of" | "routines" => {
                names(&[&sheet["attacks"], &sheet["actions"], &who["attacks"]])
            }
            _ => words(&["Pip", "Quill", "the old gate", "Rook"]),
        };
        options.get(self.chance.below(options.len())).cloned().unwrap_or(json!("Attack"))
    }

    /// A name that a 5e command of this kind can make sense of.
    pub fn name_for(&mut self, kind: &str) -> Value {
        let who = self.subject.unwrap_or(&Value::Null);
        match kind {
            "cast" => self.chance.pick(SPELLS).into(),
            "buff" => self.chance.pick(BUFFS).into(),
            "resource" => self.chance.pick(&column(&who["resources"], "name")),
            _ => self.word("action"),
        }
    }
}
