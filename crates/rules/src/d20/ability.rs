named_enum! {
    /// One of the six abilities.
    pub enum Ability as "ability" {
        Str = "str" | "strength",
        Dex = "dex" | "dexterity",
        Con = "con" | "constitution",
        Int = "int" | "intelligence",
        Wis = "wis" | "wisdom",
        Cha = "cha" | "charisma",
    }
}

impl Ability {
    /// Its full name, such as `Dexterity`.
    pub const fn title(self) -> &'static str {
        ["Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma"][self as usize]
    }

    /// Its name on a card, such as `Dex`.
    pub const fn short(self) -> &'static str {
        self.title().split_at(3).0
    }

    /// The modifier of an ability score.
    pub const fn modifier(score: i32) -> i32 {
        score.div_euclid(2) - 5
    }
}
