// A snapshot ends with 3.6 MB of compiled code for Node's own modules. Every start would copy that twice, and V8 would then
// reject it, because it was compiled under other flags. Node's option to leave it out drops our own compiled code too.

const { Buffer } = require('node:buffer');

/** In the blob, the path of the script follows a magic number, the flags and one byte. The snapshot follows the path. */
const PATH_AT = 9;
/** Each text and list starts with its size. */
const SIZE_BYTES = 8;
const FEWEST_MODULES = 100;
const MOST_MODULES = 2000;

const sizeAt = (bytes, at) => (at + SIZE_BYTES > bytes.length ? Infinity : Number(bytes.readBigUInt64LE(at)));
const past = (bytes, at) => at + SIZE_BYTES + sizeAt(bytes, at);

function sizeOf(amount) {
  const bytes = Buffer.alloc(SIZE_BYTES);
  bytes.writeBigUInt64LE(BigInt(amount));
  return bytes;
}

/** Where the list of names and codes starts that ends exactly with the snapshot. */
function cacheIn(snapshot) {
  for (let at = 0; at + SIZE_BYTES <= snapshot.length; at++) {
    const modules = snapshot.readUInt32LE(at);
    if (modules < FEWEST_MODULES || modules > MOST_MODULES || sizeAt(snapshot, at) !== modules) continue;
    let end = at + SIZE_BYTES;
    for (let index = 0; index < modules && end !== Infinity; index++) end = past(snapshot, past(snapshot, end));
    if (end === snapshot.length) return at;
  }
  throw new Error('This Node has another format of snapshot');
}

/** The blob of a single executable, with that list empty. */
exports.withoutCodeCache = (blob) => {
  const start = past(blob, PATH_AT);
  const snapshot = blob.subarray(start + SIZE_BYTES, past(blob, start));
  const kept = Buffer.concat([snapshot.subarray(0, cacheIn(snapshot)), sizeOf(0)]);
  return Buffer.concat([blob.subarray(0, start), sizeOf(kept.length), kept, blob.subarray(past(blob, start))]);
};
