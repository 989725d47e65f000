import { Group, MathUtils, TorusGeometry } from 'three';
import { animated, type Looks, part, post, surface } from '../../client/paint.ts';

const GOLD = surface('#ffc233', { emissive: '#b36b00', emissiveIntensity: 0.5, roughness: 0.3 });

export const coin: Looks = {
  coin(object) {
    const rim = part(new TorusGeometry(0.082, 0.013, 8, 28), GOLD);
    const disc = new Group().add(post(0.08, 0.012, GOLD).rotateX(Math.PI / 2), rim);
    return animated(new Group().add(disc), (seconds) => {
      disc.rotation.y += 2 * seconds;
      disc.scale.setScalar(MathUtils.damp(disc.scale.x, Number(object.state === 'there'), 14, seconds));
      disc.visible = disc.scale.x > 0.02;
    });
  },
};
