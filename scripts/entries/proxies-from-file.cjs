// In the npm package, the proxy agents' bundle lies beside the program's.
module.exports = require('./proxy-agents.cjs');
