import js from "@eslint/js";
import globals from "globals";

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

/** A folder may not import from these. */
const layer = (folder, ...above) => ({
  files: [`freecell_client/web/${folder}/**`],
  rules: { "no-restricted-imports": ["error", { patterns: above.map((name) => `../${name}/*`) }] },
});

export default [
  js.configs.recommended,
  {
    files: ["freecell_client/web/**"],
    languageOptions: { ecmaVersion: 2022, globals: globals.browser },
    rules: {
      curly: ["error", "multi-line"],
      eqeqeq: "error",
      "max-lines": ["error", 400],
      "no-console": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      "no-restricted-properties": ["error", ...MARKUP.map((property) => ({ property }))],
    },
  },
  layer("engine", "net", "state", "ui", "table", "room", "tournament", "pages"),
  layer("net", "state", "ui", "table", "room", "tournament", "pages"),
  layer("state", "ui", "table", "room", "tournament", "pages"),
  layer("ui", "room", "tournament", "pages"),
  layer("table", "room", "tournament", "pages"),
  layer("room", "tournament", "pages"),
  layer("tournament", "pages"),
];
