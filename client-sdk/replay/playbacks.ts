/** By replay. A replay changes its client as it seeks, so whoever follows its changes listens here. */
export const playbacks = new WeakMap<object, { onSettled?: () => void }>();
