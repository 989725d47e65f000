import { animated, COLOR, type Looks, lamp, painted, post } from '../../client/paint.ts';

export const piston: Looks = {
  piston: (object) => painted(object, COLOR.steel, COLOR.steel, COLOR.orange),
  cylinder(object, room) {
    const seated = lamp('#3fd07a', 0.016, [0, -0.055, 0.078]);
    const fins = [-0.02, 0.02, 0.06].map((y) => post(0.098, 0.012, COLOR.brass, [0, y, 0]));
    const bore = post(0.058, 0.002, '#05070a', [0, 0.09, 0]);
    return animated(painted(object, COLOR.ink).add(...fins, bore, seated), () =>
      seated.light(room.objects.get('piston')?.attachedTo === object.id),
    );
  },
};
