// Finds the browser that the tests drive. Run as a script, it fails if there is none.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const ON_PATH = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
const ELSEWHERE = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

export const executablePath = process.env.CHROMIUM ?? [...ON_PATH, ...ELSEWHERE].find(existsSync);

if (process.argv[1] === fileURLToPath(import.meta.url)) process.exitCode = executablePath ? 0 : 1;
