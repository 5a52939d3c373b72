import js from "@eslint/js";
import globals from "globals";

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML"];
/** What the server cannot join into a bundle. */
const NOT_JOINED = [
  "ImportDeclaration[specifiers.length=0], ImportDefaultSpecifier, ImportNamespaceSpecifier",
  "ExportDefaultDeclaration, ExportAllDeclaration, ExportNamedDeclaration[declaration=null]",
  "ExportNamedDeclaration > VariableDeclaration:matches([kind!='const'], [declarations.length>1])",
  "ExportNamedDeclaration > VariableDeclaration > VariableDeclarator[id.type!='Identifier']",
  "ImportExpression, MetaProperty[meta.name='import']",
  ":matches(AwaitExpression, ForOfStatement[await=true]):not(:function *)",
  String.raw`TemplateElement[value.raw=/\n *(import|export|\x2f\*\*)/]`,
].map((selector) => ({
  selector,
  message: "The server cannot join this into a bundle. See Loading, in docs/architecture.md.",
}));
const LAYERS = "engine net state ui,table,alerts moderation,account analysis room events tournament,trial online streams pages"
  .split(" ")
  .map((folders) => folders.split(","));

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
  {
    files: ["freecell_client/web/**"],
    ignores: ["freecell_client/web/registry.js"],
    rules: { "no-restricted-syntax": ["error", ...NOT_JOINED] },
  },
  ...LAYERS.slice(0, -1).flatMap((folders, i) =>
    folders.map((folder) => layer(folder, ...LAYERS.slice(i + 1).flat())),
  ),
];
