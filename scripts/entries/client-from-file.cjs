// In the npm package, the client's bundle lies beside the program's.
module.exports = require('./kubernetes-client.cjs');
