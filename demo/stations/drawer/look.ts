import { COLOR, type Looks, painted, surface } from '../../client/paint.ts';

export const drawer: Looks = {
  drawer: (object) => painted(object, COLOR.orange, COLOR.brass, COLOR.ink, COLOR.oak),
  gem: (object) => painted(object, surface('#c054f0', { emissive: '#4b1470', roughness: 0.15 })),
};
