// In the npm package, a side bundle lies beside the program's.
module.exports = (file) => require('node:module').createRequire(__filename)(`./${file}`);
