// Keeps the pages' scripts within the browsers of `.browserslistrc`. Biome checks all else about them, and the `lib` of
// tsconfig.json keeps out newer methods of arrays and the like.

import { createRequire } from "node:module";
import browserslist from "browserslist";
import compat from "eslint-plugin-compat";

const { api } = createRequire(import.meta.url)("@mdn/browser-compat-data");
const OLDEST = browserslist().map((browser) => browser.replace("ios_saf", "safari_ios").split(" "));

/** @param {{__compat: {support: object}}} member */
const isEverywhere = ({ __compat: { support } }) =>
  OLDEST.every(([name, oldest]) =>
    [support[name]]
      .flat()
      .some((it) => !it.flags && Number.parseFloat(`${it.version_added}`.replace("≤", "")) <= oldest),
  );

const MEMBERS = Object.entries(api).flatMap(([owner, members]) =>
  Object.entries(members)
    .filter(([name]) => name !== "__compat")
    .map(([name, member]) => ({ owner, name, isOld: isEverywhere(member) })),
);

// The plugin knows no types, and so misses `element.replaceChildren()`. Such a method is known here by its name.
const OF_THE_PAGE = MEMBERS.filter(({ owner }) =>
  /^(HTML\w*Element|Element|Node|Document|Navigator|Location)$/.test(owner),
);
const OLD_NAMES = new Set(OF_THE_PAGE.filter(({ isOld }) => isOld).map(({ name }) => name));
const NEW_NAMES = OF_THE_PAGE.map(({ name }) => name).filter((name) => !OLD_NAMES.has(name));
const NEW_METHOD = `CallExpression[callee.property.name=/^(${NEW_NAMES.join("|")})$/]`;
const NEW_STATICS = MEMBERS.filter(({ name, isOld }) => name.endsWith("_static") && !isOld);
const NEW_SELECTOR = String.raw`/:(has|is|where)\(|:(modal|focus-visible|popover-open)|:not\([^)]*,/`;
const message = "This is too new for a browser in .browserslistrc.";

export default [
  {
    files: ["crates/*/src/**/*.js"],
    languageOptions: { ecmaVersion: 2021 },
    plugins: { compat },
    settings: { lintAllEsApis: true, ignoreConditionalChecks: true },
    rules: {
      "compat/compat": "error",
      "no-restricted-properties": [
        "error",
        ...NEW_STATICS.map(({ owner, name }) => ({ object: owner, property: name.replace("_static", ""), message })),
      ],
      "no-restricted-syntax": [
        "error",
        { selector: NEW_METHOD, message },
        { selector: `Literal[value=${NEW_SELECTOR}], TemplateElement[value.raw=${NEW_SELECTOR}]`, message },
        { selector: String.raw`Literal[regex.pattern=/\(\?<[=!]/]`, message },
      ],
    },
  },
  { files: ["**/too-old.js"], languageOptions: { ecmaVersion: 5, sourceType: "script" } },
];
