/** Of all kustomizations and patches of a run together. Files under `resources` have the limit of manifests. */
export const MAX_PATCH_BYTES = 8 * 2 ** 20;
/** Each strategic merge, JSON Patch operation, image, label and replica count is one. */
export const MAX_PATCHES = 20_000;
/** A `copy` can double an object, so a few dozen would fill any memory. */
export const MAX_COPIED_BYTES = 8 * 2 ** 20;
