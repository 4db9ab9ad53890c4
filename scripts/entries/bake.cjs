// Has pkg make an executable. Its command line passes on none of our options, and its code for this runs on Node 22 alone.
const files = require('node:fs/promises');
const { withoutCodeCache } = require('./code-cache.cjs');

const { generator, entry, options } = JSON.parse(process.argv[2]);

// For another platform pkg has process.execPath make the blob, and has no option to name a different Node.
process.execPath = generator;

// Nor has it a hook between making the blob and putting it into the executable.
const { readFile } = files;
let isCut = false;
files.readFile = async (path, ...rest) => {
  const content = await readFile(path, ...rest);
  if (!options.seaConfig.useSnapshot || !String(path).endsWith('sea-prep.blob')) return content;
  isCut = true;
  return withoutCodeCache(content);
};

void require('@yao-pkg/pkg/lib-es5/sea.js')
  .default(entry, options)
  .then(() => {
    if (options.seaConfig.useSnapshot && !isCut) throw new Error('This pkg reads its blob in another way');
  });
