const { CHROMIUM, JUNIT_XML, SHAPESEEK_BUILD } = process.env;

export default {
  testDir: '.',
  outputDir: `${SHAPESEEK_BUILD}/web-tests`,
  workers: 2,
  // No test is about speed.
  timeout: 600_000,
  expect: { timeout: 90_000 },
  reporter: [
    ['list'],
    ...(JUNIT_XML ? [['junit', { outputFile: JUNIT_XML, includeProjectInTestName: true }]] : []),
  ],
  use: {
    actionTimeout: 90_000,
    viewport: { width: 1100, height: 720 },
    reducedMotion: 'reduce',
    screenshot: 'only-on-failure',
    // SwiftShader gives WebGL to machines without a graphics card.
    launchOptions: { executablePath: CHROMIUM, args: ['--enable-unsafe-swiftshader', '--disable-quic'] },
  },
  projects: [
    { name: 'root', use: { proxied: false }, grepInvert: /@keyed/ },
    { name: 'sub-path', use: { proxied: true }, grepInvert: /@once/ },
  ],
};
