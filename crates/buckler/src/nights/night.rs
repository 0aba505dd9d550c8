//! One night through the store, which fails and restarts, beside a table that hears each command just once.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::{Value, json};

use super::chance::Chance;
use super::people::{self, look};
use super::random_commands::list;
use super::{Trail, opening, state};
use crate::games::{AnyTable, Opening};
use crate::store::faults::Fault;
use crate::store::saved::{Saved, TableError};
use crate::store::token::Secret;
use crate::store::{Folder, Store};
use crate::table::{Entry, Viewer};

const MOMENTS: usize = 100;

/// A command on its way, which is sent until it is answered, and sometimes after.
#[derive(Clone)]
struct Letter {
    by: Viewer,
    command: Value,
    key: String,
}

struct Server {
    folder: Option<tempfile::TempDir>,
    store: Arc<Store>,
    saved: Saved,
    id: String,
}

impl Server {
    fn start(folder: Option<tempfile::TempDir>, opening: Opening) -> Self {
        let store = Arc::new(folder.as_ref().map_or_else(Store::in_memory, hold));
        let id = store.create("Night", opening, [7; 32], &Secret::random()).unwrap().id;
        Self { saved: Saved::open(store.clone(), &id).unwrap(), folder, store, id }
    }

    fn restart(self) -> Self {
        let Self { folder, mut store, saved, id } = self;
        drop(saved);
        if let Some(folder) = &folder {
            drop(store);
            store = Arc::new(hold(folder));
        }
        Self { saved: Saved::open(store.clone(), &id).expect("the table reopens"), folder, store, id }
    }
}

pub fn hold(folder: &tempfile::TempDir) -> Store {
    Folder::choose(Some(folder.path().into())).unwrap().open_exclusive().unwrap()
}

/// The table as it should be: nothing fails, and undo is checked against copies.
struct Ideal {
    table: AnyTable,
    keys: HashSet<String>,
    undo: Vec<(Opening, Vec<Entry>)>,
    redo: Vec<(Opening, Vec<Entry>)>,
}

impl Ideal {
    fn snapshot(&self) -> (Opening, Vec<Entry>) {
        (state(&self.table), self.table.log(usize::MAX))
    }

    fn hear(&mut self, Letter { by, command, key }: &Letter) {
        let Some(record) = self.table.decide(by, command).expect("the store accepted it").record else { return };
        let (before, is_rewrite) = (self.snapshot(), json!(record)["did"].get("rewrote").is_some());
        self.table.commit(record).unwrap();
        self.keys.insert(key.clone());
        let now = Some(self.snapshot());
        match command["type"].as_str() {
            // A seat's undo from under a secret command is a fix, which the GM can undo in turn.
            Some("undo") if !is_rewrite => {
                assert!(self.undo.pop() == now, "undo does not restore what stood before");
                self.redo.push(before);
            }
            Some("redo") => {
                assert!(self.redo.pop() == now, "redo does not restore what was undone");
                self.undo.push(before);
            }
            _ => {
                self.undo.push(before);
                self.redo.clear();
            }
        }
    }
}

pub fn play(seed: u64, trail: &Trail) {
    let mut chance = Chance::new(seed);
    let (mishaps, sanity) = (chance.pick(&[1, 5, 10, 20, 20, 40, 40, 40]), chance.pick(&[6, 25, 200]));
    let opening = opening(seed, &[]);
    let table = AnyTable::new(opening.clone(), [7; 32]);
    let mut ideal = Ideal { table, keys: HashSet::new(), undo: Vec::new(), redo: Vec::new() };
    let mut server = Server::start(chance.one_in(50).then(|| tempfile::tempdir().unwrap()), opening);
    let mut post: Vec<Letter> = Vec::new();

    for moment in 0.. {
        if moment < MOMENTS {
            let by = people::someone(&ideal.table, &mut chance);
            let command = people::command(&ideal.table, &by, &mut chance, sanity);
            post.push(Letter { by, command, key: format!("key {moment}") });
            // A phone sleeps, or several send at once: what they sent arrives late, and in any order.
            if chance.one_in(8) {
                continue;
            }
        } else if post.is_empty() {
            break;
        }
        let place = if chance.one_in(4) { chance.below(post.len()) } else { post.len() - 1 };
        let letter = post.remove(place);
        trail.note(&letter.by, &letter.command);

        let fault =
            chance.one_in(mishaps).then(|| chance.pick(&[Some(Fault::BeforeCommit), Some(Fault::AfterCommit), None]));
        server.store.fail_next(fault.flatten());
        let answer = server.saved.submit(&letter.by, &letter.command, Some(&letter.key));
        server.store.fail_next(None);
        let is_kept = match &answer {
            Ok(_) => true,
            Err(TableError::Store(_)) => fault == Some(Some(Fault::AfterCommit)),
            Err(TableError::Refused(refusal)) => {
                assert!(!ideal.keys.contains(&letter.key), "a retry of what was kept is refused: {refusal}");
                false
            }
            Err(error) => panic!("{error}"),
        };
        if is_kept && !ideal.keys.contains(&letter.key) {
            ideal.hear(&letter);
            trail.accepted(&ideal.table, &letter.command);
            if chance.one_in(10) {
                answer_everything(&ideal.table, trail);
                crate::web::draw_every_page(&ideal.table, &server.store);
            }
        }
        if matches!(answer, Err(TableError::Store(_))) || chance.one_in(10) {
            post.push(letter);
        }
        if chance.one_in(mishaps) {
            server = server.restart();
        }
        server.saved.settle().expect("the table reopens");
        let table = server.saved.table();
        assert_eq!(table.revision(&Viewer::Gm), ideal.keys.len() as u64, "a command is lost, or there twice");
        assert!(state(table) == state(&ideal.table), "the stored table is not the live one");
    }

    let server = server.restart();
    assert_eq!(server.store.keys(&server.id).unwrap(), ideal.keys);
    assert_alike(server.saved.table(), &ideal.table);
    let copy = server
        .store
        .import(&server.store.export(&server.id).unwrap(), [0; 32], &Secret::random())
        .expect("an export imports");
    assert_alike(Saved::open(server.store.clone(), &copy.id).unwrap().table(), &ideal.table);
    answer_everything(&ideal.table, trail);
}

fn assert_alike(reopened: &AnyTable, live: &AnyTable) {
    assert!(state(reopened) == state(live), "the stored table is not the live one");
    assert_eq!((reopened.log(usize::MAX), reopened.recap(true)), (live.log(usize::MAX), live.recap(true)));
    super::viewers(live).iter().for_each(|viewer| assert_eq!(look(reopened, viewer), look(live, viewer)));
}

/// On a copy, the GM gives each prompt in turn its plainest answer. None is refused, and they come to an end.
pub fn answer_everything(table: &AnyTable, trail: &Trail) {
    const MOST: usize = 60;
    let mut copy = AnyTable::new(state(table), [9; 32]);
    for _ in 0..MOST {
        let view = look(&copy, &Viewer::Gm);
        let Some(prompt) = list(&view["prompts"]).first() else { return };
        trail.saw_prompt(table, &prompt["kind"]);
        let choice = list(&prompt["choices"]).last().map(|choice| choice.get("id").unwrap_or(choice));
        let is_roll = ["d20", "dice"].iter().any(|key| !prompt[key].is_null()) || prompt["can_roll"] == true;
        let answer = json!({"type": "answer", "prompt": prompt["id"], "choice": choice.filter(|_| !is_roll)});
        let decision = copy.decide(&Viewer::Gm, &answer).or_else(|refusal| match refusal.to_string() {
            // Dice that no one could add up are the GM's to take back.
            why if why.contains("too large to count") => {
                copy.decide(&Viewer::Gm, &json!({"type": "cancel", "prompt": prompt["id"]}))
            }
            _ => Err(refusal),
        });
        let record = decision.unwrap_or_else(|refusal| panic!("unanswerable: {refusal}\n{prompt}")).record;
        let before = state(&copy);
        copy.commit(record.unwrap()).unwrap();
        assert!(state(&copy) != before, "an answer changes nothing: {prompt}");
    }
}
