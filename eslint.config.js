const js = require("@eslint/js");

module.exports = [
    { ignores: ["build*/", "tools/bench/jobs/"] },
    js.configs.recommended,
    {
        languageOptions: { sourceType: "script" },
        rules: {
            // The page's scripts share one scope. tsc knows it, and finds undefined names.
            "no-undef": "off",
            "no-restricted-properties": [
                "error",
                { property: "innerHTML" },
                { property: "insertAdjacentHTML" },
            ],
        },
    },
];
