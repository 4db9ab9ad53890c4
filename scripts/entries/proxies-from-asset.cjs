// In the binary, the proxy agents' bundle is an asset. As part of the snapshot it would slow every start.
const load = require('node:module').createRequire(process.execPath);
const code = load('node:sea').getAsset('proxy-agents.cjs', 'utf8');
load('node:vm').compileFunction(code, ['module', 'exports', 'require'])(module, exports, load);
