// In the binary, a side bundle is an asset. As part of the snapshot it would slow every start.
module.exports = (file) => {
  const load = require('node:module').createRequire(process.execPath);
  const side = { exports: {} };
  const code = load('node:sea').getAsset(file, 'utf8');
  load('node:vm').compileFunction(code, ['module', 'exports', 'require'])(side, side.exports, load);
  return side.exports;
};
