import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["bundle", "public/vendor"] },
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "prefer-const": "error", "no-var": "error", "no-shadow": "error" } },
  {
    files: ["public/app/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-console": "error",
      // Users' names must stay text.
      "no-restricted-syntax": [
        "error",
        { selector: "Identifier[name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]", message: "Use a template." },
        { selector: "TemplateElement[value.raw=/dangerouslySetInnerHTML/]", message: "Use a template." },
      ],
    },
  },
  // Tests also hold functions that run in the page.
  { files: ["bundle.js", "tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
