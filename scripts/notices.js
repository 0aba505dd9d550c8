// Prints the licence of each crate that the program is built from on this system, in the crate's own words.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";

const RULE = "=".repeat(80);

const cargo = (line) =>
  execFileSync("cargo", [...line.split(" "), "--locked"], { encoding: "utf8", maxBuffer: 2 ** 28 });
const { packages } = JSON.parse(cargo("metadata --format-version 1 --filter-platform host-tuple"));
// The metadata also has the crates of tests, and of features that are off.
const used = new Set(cargo("tree --package buckler --edges normal --prefix none").match(/^\S+ \S+/gm));

/** The texts of the files whose names say that they are licences, or whose folder's does. */
function licencesIn(folder, isAll = false) {
  return readdirSync(folder)
    .filter((name) => isAll || /^((un)?licen[cs]e|copying|copyright|notice)/i.test(name))
    .map((name) => join(folder, name))
    .flatMap((path) => (statSync(path).isDirectory() ? licencesIn(path, true) : readFileSync(path, "utf8").trim()));
}

/** For a crate that was published without its licence's text. Ours stands in, if it is the same licence. */
function standIn({ name, license, authors }) {
  const file = { "Apache-2.0": "LICENSE-APACHE", MIT: "LICENSE-MIT" };
  const choice = Object.keys(file).find((ours) => license?.split(/ OR |\//).includes(ours));
  if (!choice) throw new Error(`${name} has no licence file, and is under ${license}`);
  return `Copyright ${authors.join(", ") || `the authors of ${name}`}. Used under ${choice}, as in ${file[choice]}.`;
}

const cratesByText = new Map();
for (const crate of packages.filter(({ name, version, source }) => source && used.has(`${name} v${version}`))) {
  // A repository's smaller crates are often published without the licence that its main one carries.
  const siblings = packages.filter(
    ({ repository, license }) => repository && repository === crate.repository && license === crate.license,
  );
  const texts = [crate, ...siblings]
    .map((it) => licencesIn(dirname(it.manifest_path)))
    .find(({ length }) => length > 0);
  for (const text of texts ?? [standIn(crate)]) {
    cratesByText.set(text, [...(cratesByText.get(text) ?? []), `${crate.name} ${crate.version} (${crate.license})`]);
  }
}

console.log("Buckler contains Rust's standard library (MIT OR Apache-2.0), SQLite (public domain), and these crates.");
for (const [text, crates] of cratesByText) console.log(`\n${RULE}\n${crates.join("\n")}\n${RULE}\n\n${text}`);
