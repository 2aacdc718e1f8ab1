// Run with: npx --yes eslint@10.17.0 --config .eslint.config.mjs templates/js
// It imports nothing, so that it needs no package.json.

const BROWSER = `
  AbortController Blob CSS CustomEvent DOMMatrix DOMParser DOMPoint Event Image ImageData IntersectionObserver Option
  Path2D ResizeObserver TextDecoder TextEncoder URL URLSearchParams XMLSerializer addEventListener atob btoa
  cancelAnimationFrame clearInterval clearTimeout devicePixelRatio document getComputedStyle history innerHeight
  innerWidth location matchMedia navigator performance queueMicrotask removeEventListener reportError
  requestAnimationFrame setInterval setTimeout structuredClone window`;

const RULES = `
  array-callback-return eqeqeq for-direction no-cond-assign no-const-assign no-constant-binary-expression
  no-constant-condition no-debugger no-dupe-args no-dupe-class-members no-dupe-else-if no-dupe-keys
  no-duplicate-case no-empty no-eval no-fallthrough no-func-assign no-global-assign no-implied-eval
  no-loss-of-precision no-new-func no-prototype-builtins no-redeclare no-self-assign no-self-compare no-undef
  no-unreachable no-unsafe-finally no-unsafe-negation no-unsafe-optional-chaining no-unused-vars
  no-useless-escape no-var prefer-const use-isnan valid-typeof`;

const each = (names, value) => Object.fromEntries(names.trim().split(/\s+/).map((name) => [name, value]));

export default [
  { ignores: ["**/*.min.js"] }, // Another project's code.
  {
    files: ["templates/js/**/*.js"],
    languageOptions: { ecmaVersion: 2023, sourceType: "script", globals: each(`${BROWSER} Flatwords`, "readonly") },
    rules: {
      ...each(RULES, "error"),
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Words must stay text: use textContent or Flatwords.element.",
        })),
      ],
    },
  },
];
