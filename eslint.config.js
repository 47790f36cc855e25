import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build*/', 'api/web/bundled/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-shadow': 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  {
    files: ['api/web/**'],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: 'Build elements with h(), so that text stays text.',
        })),
      ],
    },
  },
  { files: ['tests/web/**'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
