export const robot = {
  home: [-0.45, 0, -3.4],
} as const;
