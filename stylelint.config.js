// Keeps the stylesheets within the browsers of `.browserslistrc`. Biome checks all else about them.

/** A browser without one of these skips it, and loses only a refinement. */
const REFINEMENTS = [
  "at-rules.page",
  "properties.-webkit-tap-highlight-color",
  "properties.accent-color",
  "properties.field-sizing",
  "properties.overscroll-behavior",
  "properties.resize",
  "properties.text-size-adjust",
  "properties.text-underline-offset",
];

export default {
  plugins: ["stylelint-browser-compat"],
  reportDescriptionlessDisables: true,
  reportNeedlessDisables: true,
  rules: {
    "plugin/browser-compat": [true, { allow: { features: REFINEMENTS, partialImplementation: true } }],
    // What that plugin does not see: `:not(a, b)`, nesting, `(width < 9px)`, `content: "a" / "b"` and a missing prefix.
    "selector-not-notation": "simple",
    "max-nesting-depth": [0, { ignoreAtRules: ["page"] }],
    "media-feature-range-notation": "prefix",
    "property-disallowed-list": [/^(user-select|backdrop-filter|line-clamp|mask.*)$/],
    "declaration-property-value-disallowed-list": { content: [/" *\/ *"/] },
  },
};
