import { box, capsule, cylinder, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { turn } from '../../scenarios/manipulation/stage.ts';
import { expectNear } from '../../scenarios/support.ts';
import { importNodes, play } from './physics-files.ts';

const CUBE = { type: 'box', box: { size: [1, 1, 1] } };
const BALL = { type: 'sphere', sphere: { radius: 0.1 } };
const UPSIDE_DOWN = [1, 0, 0, 0];

/** How each family of extensions spells a node's physics, a shape's use, and the file's lists. */
const khronos = {
  node: (physics) => ({ extensions: { KHR_physics_rigid_bodies: physics } }),
  use: (shape, rest = {}) => ({ geometry: { shape }, ...rest }),
  motion: (settings = {}) => settings,
  file: (shapes, lists = {}) => ({
    extensionsUsed: ['KHR_physics_rigid_bodies', 'KHR_implicit_shapes'],
    extensionsRequired: ['KHR_physics_rigid_bodies', 'KHR_implicit_shapes'],
    extensions: { KHR_implicit_shapes: { shapes }, KHR_physics_rigid_bodies: lists },
  }),
};
const omi = {
  node: (physics) => ({ extensions: { OMI_physics_body: physics } }),
  use: (shape, rest = {}) => ({ shape, ...rest }),
  motion: (settings = {}) => ({ type: 'dynamic', ...settings }),
  file: (shapes, lists = {}) => ({ extensions: { OMI_physics_shape: { shapes }, OMI_physics_body: lists } }),
};

describe.each([
  ['Khronos', khronos],
  ['OMI', omi],
])("%s's extension", (_, { node, use, motion, file }) => {
  const floor = (rest = {}) => ({
    name: 'Floor',
    translation: [0, -0.5, 0],
    scale: [20, 1, 20],
    ...node({ collider: use(0, rest) }),
  });
  const ball = (name, translation, rest = {}, moving = {}) => ({
    name,
    translation,
    ...node({ motion: motion(moving), collider: use(1, rest) }),
  });

  test('bodies fall through triggers onto colliders that have no mesh, and zones hear of them', async () => {
    const { level, leftOut } = await importNodes(
      [
        floor(),
        { name: 'Gate', mesh: 1, translation: [3, 1.5, 0], ...node({ trigger: use(0) }) },
        { name: 'Step', translation: [-3, 0.5, 0], ...node({ collider: use(0) }) },
        { name: 'Banner', mesh: 1, translation: [0, 0.5, 3] },
        ball('Ball', [3, 3, 0]),
        ball('Ball.001', [-3, 3, 0]),
        { ...ball('Ball.002', [0, 3, 3]), extras: { grab: true } },
      ],
      file([CUBE, BALL]),
    );
    expect(leftOut).toEqual([expect.stringMatching(/^meshes with no collider.*: Banner$/)]);
    expect(level.objects['Ball.001'].kind).toBe('Ball');
    expect(level.kinds[level.objects['Ball.002'].kind].grab).toEqual({});
    const entered = [];
    const onEnter = (_, { zone, object }) => void entered.push(`${object.id} in ${zone.id}`);
    const { ends } = await play(level, 2000, { rules: { onEnter } });
    expect(['Ball', 'Ball.001', 'Ball.002'].map((id) => ends[id].position[1])).toEqual(
      [0.1, 1.1, 0.1].map((y) => expect.closeTo(y, 2)),
    );
    expect(entered).toEqual(['Ball in Gate']);
  });

  test('materials and filters act as declared, and a game can join a system by its tag', async () => {
    const physicsMaterials = [{ restitution: 0.8 }, { restitution: 0.8, restitutionCombine: 'maximum' }];
    const collisionFilters = [
      { collisionSystems: ['ground'], notCollideWithSystems: ['ghosts'] },
      { collisionSystems: ['ghosts'] },
      { collisionSystems: ['ghosts', 'toys'] },
      { collisionSystems: ['toys'], collideWithSystems: ['toys'] },
    ];
    const nodes = [
      floor({ collisionFilter: 0 }),
      ...[0, 1].map((physicsMaterial) =>
        ball(`Bouncer ${'ab'[physicsMaterial]}`, [physicsMaterial, 2.1, 2], { physicsMaterial }),
      ),
      ...['Ghost', 'Both', 'Picky'].map((name, i) => ball(name, [i, 0.5, 4], { collisionFilter: i + 1 })),
    ];
    const { level, leftOut } = await importNodes(nodes, file([CUBE, BALL], { physicsMaterials, collisionFilters }));
    expect(leftOut).toEqual([]);
    const { tracks, ends } = await play(level, 1400);
    const peakOf = (id) => Math.max(...tracks[id].slice(22).map(({ position }) => position[1] - 0.1));
    expect([peakOf('Bouncer a'), peakOf('Bouncer b')]).toEqual([
      expect.closeTo(2 * 0.4 ** 2, 1),
      expect.closeTo(2 * 0.8 ** 2, 0.7),
    ]);
    expect(['Ghost', 'Both', 'Picky'].map((id) => ends[id].position[1] > 0)).toEqual([false, true, false]);
    expect(level.kinds.Picky.ignores).toContain('ground');
    expect(level.kinds.Floor.tags).toEqual(['scenery', 'ground']);
  });

  test("a body has its children's colliders and carries their triggers, in any units", async () => {
    const settings = { mass: 5, gravityFactor: 0, centerOfMass: [0, 10, 0], linearVelocity: [0, 0, 100] };
    const { level } = await importNodes(
      [
        {
          name: 'Drone',
          translation: [0, 200, 0],
          rotation: turn([0, 1, 0], Math.PI / 2),
          children: [1, 2],
          ...node({ motion: motion(settings) }),
        },
        { translation: [50, 0, 0], scale: [20, 40, -60], ...node({ collider: use(0) }) },
        { name: 'Beam', translation: [0, -100, 0], scale: [100, 100, 100], ...node({ trigger: use(0) }) },
      ],
      file([CUBE]),
      '--scale=0.01',
    );
    expect(level.kinds.Drone.shape.parts).toMatchObject([{ shape: box(0.2, 0.4, 0.6), position: [0.5, 0, 0] }]);
    expect(level.kinds.Drone.body).toMatchObject({ mass: 5, centerOfMass: [0, 0.1, 0] });
    expectNear((await play(level, 2000)).ends.Beam.position, [2, 1, 0], 0.15);
  });

  test('a file that declares only its bodies keeps its meshes for a floor, and --solid keeps them in any', async () => {
    const nodes = [
      { name: 'Ground', mesh: 0 },
      { ...ball('Ball', [0, 1, 2]), mesh: 1 },
    ];
    const alone = await importNodes(nodes, file([CUBE, BALL]));
    const named = await importNodes([...nodes, floor()], file([CUBE, BALL]), '--solid', 'ground');
    for (const { level, leftOut } of [alone, named])
      expect([level.kinds.scenery.shape.indices.length, leftOut]).toEqual([36, []]);
  });

  test.each([
    [{ collider: use(7) }, /shape of "Odd": expected an index below 1, got 7/],
    [{ motion: motion({ mass: 'heavy' }) }, /motion.mass of "Odd": expected a number of at least 0, got "heavy"/],
    [{ motion: motion({ linearVelocity: [0, null, 0] }) }, /linearVelocity of "Odd": expected 3 numbers/],
    [{ collider: [] }, /collider of "Odd": expected an object/],
  ])('%j is refused by name', async (physics, message) => {
    await expect(importNodes([{ name: 'Odd', ...node(physics) }], file([CUBE]))).rejects.toThrow(message);
  });
});

test.each([
  [khronos, { type: 'capsule', capsule: { height: 1 } }, [1, 1, 1], capsule(0.25, 1.5)],
  [omi, { type: 'capsule', capsule: { height: 1, radius: 0.25 } }, [1, 1, 1], capsule(0.25, 1)],
  [omi, { type: 'capsule', capsule: { height: 1, radiusTop: 0.25, radiusBottom: 0.25 } }, [2, 2, 2], capsule(0.5, 3)],
  [khronos, { type: 'cylinder' }, [2, 4, 2], cylinder(0.5, 2)],
  [omi, { type: 'cylinder' }, [1, 1, 1], cylinder(0.5, 2)],
  [khronos, { type: 'sphere' }, [-2, 2, 2], sphere(1)],
  [khronos, { type: 'sphere' }, [1, 3, 1], { type: 'hull', top: 1.5 }],
  [khronos, { type: 'cylinder', cylinder: { radiusTop: 0, height: 2 } }, [1, 1, 1], { type: 'hull', top: 1 }],
  [khronos, { type: 'plane', plane: { sizeX: 2, sizeZ: 2 } }, [1, 1, 1], { type: 'mesh', top: 0 }],
  [omi, { type: 'convex', convex: { mesh: 1 } }, [1, 4, 1], { type: 'hull', top: 2 }],
  [omi, { type: 'convex', convex: { mesh: 1 } }, [1, 1e-5, 1], { type: 'hull', top: 0.001 }],
  [omi, { type: 'trimesh', trimesh: { mesh: 1 } }, [1, 4, 1], { type: 'mesh', top: 2 }],
])('shape %# becomes what its node has scaled it to', async ({ node, use, file }, given, scale, wanted) => {
  const { level } = await importNodes([{ name: null, scale, ...node({ collider: use(0) }) }], file([given]));
  const [{ shape }] = Object.values(level.kinds);
  const top = shape.vertices && Math.max(...shape.vertices.filter((_, i) => i % 3 === 1));
  expect(shape.vertices ? { type: shape.type, top } : shape).toEqual(wanted);
});

test("later drafts' meshes and shapes are read, and so are Godot's early bodies", async () => {
  const later = await importNodes(
    [
      { name: 'Rock', ...khronos.node({ motion: {}, collider: { geometry: { mesh: 1, convexHull: true } } }) },
      { name: 'Ball', ...khronos.node({ motion: {}, collider: khronos.use(0) }) },
    ],
    { asset: { version: '2.1' }, shapes: [BALL] },
  );
  expect([later.level.kinds.Rock.shape.type, later.level.kinds.Ball.shape, later.leftOut]).toEqual([
    'hull',
    sphere(0.1),
    [],
  ]);
  const shape = { extensions: { OMI_physics_shape: { shape: 0 } } };
  const early = await importNodes(
    [
      { name: 'Crate', children: [1], ...omi.node({ type: 'rigid', mass: 4 }) },
      shape,
      { name: 'Goal', children: [3], ...omi.node({ type: 'trigger' }) },
      shape,
    ],
    omi.file([{ type: 'box', size: [1, 2, 3] }]),
  );
  expect(early.level.kinds).toMatchObject({
    Crate: { shape: box(1, 2, 3), body: { mass: 4 } },
    Goal: { shape: box(1, 2, 3), zone: {} },
  });
});

test('a marked kind takes its physics from the file, a compound trigger is one zone, and its filter picks what it notices', async () => {
  const { node, use, file } = khronos;
  const collisionFilters = [
    { collisionSystems: ['balls'] },
    { collisionSystems: ['junk'] },
    { collideWithSystems: ['balls'] },
  ];
  const { level } = await importNodes(
    [
      {
        name: 'Red',
        extras: { kind: 'ball', mass: 2 },
        ...node({ motion: { mass: 9 }, collider: use(1, { collisionFilter: 0 }) }),
      },
      {
        name: 'Big',
        extras: { kind: 'ball' },
        scale: [2, 2, 2],
        ...node({ motion: { mass: 9 }, collider: use(1, { collisionFilter: 0 }) }),
      },
      { name: 'Can', ...node({ motion: {}, collider: use(0, { collisionFilter: 1 }) }) },
      {
        name: 'North',
        extras: { kind: 'goal' },
        children: [4, 5],
        ...node({ trigger: { nodes: [4, 5], collisionFilter: 2 } }),
      },
      ...[1, 2].map((x) => ({ translation: [x, 0, 0], ...node({ trigger: use(0) }) })),
    ],
    file([CUBE, BALL], { collisionFilters }),
  );
  expect(level.kinds.ball).toMatchObject({ shape: sphere(0.1), body: { mass: 2 }, tags: ['balls'] });
  expect(level.objects.Big).toMatchObject({ kind: 'ball', scale: 2 });
  expect(level.kinds.goal).toMatchObject({ shape: { parts: [{}, {}] }, zone: { tags: ['balls'] } });
});

test('whatever affects play and is left out is named, and what is only for looks is not', async () => {
  const { node, use, file } = khronos;
  const physicsMaterials = [
    { staticFriction: 1, dynamicFriction: 0.5, frictionCombine: 'minimum' },
    { dynamicFriction: 0.9, frictionCombine: 'maximum', stickiness: 1 },
  ];
  const described = file([CUBE, { type: 'torus' }], { physicsMaterials });
  const { leftOut } = await importNodes(
    [
      { name: 'Chair', extensions: { OMI_link: {}, KHR_audio_emitter: {} } },
      { name: 'Crate', ...node({ motion: { buoyancy: 2 }, collider: use(0, { physicsMaterial: 0 }) }) },
      { name: 'Ramp', ...node({ collider: use(0, { physicsMaterial: 1 }) }) },
      { name: 'Lift', ...node({ motion: { isKinematic: true, linearVelocity: [0, 1, 0] }, collider: use(0) }) },
      { name: 'Ring', ...node({ collider: use(1) }) },
      { name: 'Spawner', extensions: { MOZ_hubs_components: { spawner: {}, shadow: {} } } },
      { name: 'Hidden', extras: { ignore: true }, extensions: { OMI_seat: {} } },
    ],
    {
      extensions: { ...described.extensions, OMI_physics_gravity: { gravity: 1 } },
      animations: [{ channels: [{ target: { node: 3, path: 'translation' } }] }],
    },
  );
  const wanted = [
    /^Hidden$/,
    /staticFriction.*: Crate$/,
    /velocity of a kinematic body.*: Lift$/,
    /"torus": Ring$/,
    /frictionCombine: Crate, Ramp$/,
    /^OMI_link: Chair$/,
    /motion.buoyancy: Crate$/,
    /components.spawner: Spawner$/,
    /physicsMaterials.stickiness$/,
    /^OMI_physics_gravity$/,
    /^animation: Lift$/,
  ];
  expect(leftOut).toEqual(wanted.map((pattern) => expect.stringMatching(pattern)));
});

test("Hubs's, Spoke's and OMI's spawn points are used, and face as they do there", async () => {
  const hubs = (components) => ({ MOZ_hubs_components: components });
  const { level, leftOut } = await importNodes([
    { mesh: 0, translation: [0, -0.1, 0] },
    { translation: [1, 0, 0], extensions: hubs({ waypoint: { canBeSpawnPoint: true, canBeClicked: false } }) },
    { translation: [2, 0, 0], rotation: [0, 1, 0, 0], extras: { gltfExtensions: hubs({ 'spawn-point': {} }) } },
    { translation: [3, 0, 0], name: 'Base', extensions: { OMI_spawn_point: { title: 'Base', team: 'red' } } },
    { translation: [4, 0, 0], name: 'Stool', extensions: hubs({ waypoint: { canBeSpawnPoint: false } }) },
  ]);
  const yawOf = ({ rotation }) => rotation?.map(Math.abs);
  expect(level.spawns.map((place) => [place.position ?? place, yawOf(place)])).toEqual([
    [
      [1, 0, 0],
      [0, 1, 0, 0],
    ],
    [
      [2, 0, 0],
      [0, 0, 0, 1],
    ],
    [[3, 0, 0], undefined],
  ]);
  expect(leftOut).toEqual(['a waypoint that is not a spawn point: Stool', 'OMI_spawn_point.team: Base']);
});

describe('a floor is found', () => {
  const plane = (y, rotation, rest = {}) => ({
    translation: [0, y, 0],
    rotation,
    ...khronos.node({ collider: khronos.use(0) }),
    ...rest,
  });
  const block = (translation, scale) => ({ translation, scale, ...khronos.node({ collider: khronos.use(1) }) });

  test.each([
    ['when it is wound downwards', 3, [plane(3, UPSIDE_DOWN)]],
    ['when it and its ceiling are', 3, [plane(3, UPSIDE_DOWN), plane(6, UPSIDE_DOWN)]],
    ['when it is, and a table stands on it', 3, [plane(3, UPSIDE_DOWN), block([0, 3.5, 0], [1, 1, 1])]],
    ['inside a room that is a plain cube', 0, [block([0, 1.5, 0], [8, 3, 8])]],
    ['on a block that has things on top', 3, [block([0, 1.5, 0], [8, 3, 8]), block([3, 4, 3], [1, 2, 1])]],
    ['on a thick block of ground', -1, [block([0, -3, 0], [8, 4, 8])]],
    ['under a ceiling that is nearer the origin', -3, [plane(-3), plane(0, UPSIDE_DOWN)]],
  ])('%s', async (_, height, nodes) => {
    const { level } = await importNodes(nodes, khronos.file([{ type: 'plane', plane: { sizeX: 8, sizeZ: 8 } }, CUBE]));
    expect(level.spawns[0][1]).toBe(height);
  });
});

describe('joints', () => {
  const { node, use, file } = khronos;
  const lock = (key, ...axes) => ({ [`${key}Axes`]: axes, min: 0, max: 0 });
  const PINNED = lock('linear', 0, 1, 2);

  /** A door beside a post. Their joint's frame has its X along the room's Y. */
  function importJoint(settings, { fromDoor = false, options = [] } = {}) {
    const frame = { translation: [0, 2, 0], rotation: turn([0, 0, 1], Math.PI / 2) };
    const joint = (connectedNode) => ({ name: 'Pin', ...node({ joint: { joint: 0, connectedNode } }) });
    const nodes = [
      { name: 'Post', translation: [0, 0, 3], children: [1], ...node({ collider: use(0) }) },
      { ...frame, ...(!fromDoor && joint(3)) },
      { name: 'Door', translation: [1, 2, 3], children: [3], ...node({ motion: { mass: 4 }, collider: use(0) }) },
      { ...frame, translation: [-1, 0, 0], ...(fromDoor && joint(1)) },
    ];
    return importNodes(nodes, file([CUBE], { physicsJoints: [settings] }), ...options);
  }

  const hinge = [PINNED, lock('angular', 1, 2), { angularAxes: [0], min: -0.5, max: 1 }];
  const slider = [lock('linear', 1, 2), lock('angular', 0, 1, 2), { linearAxes: [0], min: -0.5, max: 1 }];
  const spring = { type: 'linear', mode: 'force', axis: 0, positionTarget: 0.5, stiffness: 400, damping: 40 };

  test.each([
    [{ limits: [PINNED, lock('angular', 0, 1, 2)] }, { type: 'fixed', fromAnchor: [0, 2, 0], toAnchor: [-1, 0, 0] }],
    [{ limits: [PINNED] }, { type: 'ball' }],
    [{ limits: hinge }, { type: 'hinge', axis: [0, 1, 0], range: [-0.5, 1] }],
    [{ limits: [...hinge, { linearAxes: [0], min: 1, max: 1 }] }, { type: 'hinge', fromAnchor: [0, 3, 0] }],
    [{ limits: [PINNED, { angularAxes: [1, 2], max: 0.5 }] }, { type: 'ball', axis: [0, 1, 0], cone: 0.5 }],
    [
      { limits: slider, drives: [spring] },
      { type: 'slider', motor: { target: 0.5, stiffness: 100, damping: 10 } },
    ],
    [{ limits: [{ linearAxes: [0, 1, 2], max: 2 }] }, { type: 'rope', length: 2, collide: false }],
    [
      { limits: [{ linearAxes: [0, 1, 2], min: 1, max: 1, stiffness: 50 }] },
      { type: 'spring', length: 1, stiffness: 50 },
    ],
  ])('%j becomes %j', async (settings, wanted) => {
    const { level, leftOut } = await importJoint(settings);
    expect(level.joints.Pin).toMatchObject({ from: 'Post', to: 'Door', ...wanted });
    expect(leftOut).toEqual([]);
  });

  test.each([
    [{ limits: [lock('linear', 0)] }, /free to slide in more than one direction: Pin/],
    [{ limits: [lock('linear', 1, 2)] }, /turning of a joint that also slides: Pin/],
    [{ limits: [{ ...PINNED, stiffness: 5 }, lock('angular', 1, 2)] }, /stiffness and damping .*: Pin/],
    [{ limits: hinge, drives: [spring] }, /drive that is not on the axis.*: Pin/],
    [{ limits: hinge }, /joint to something that was left out: Pin/, ['--exclude', 'Door']],
  ])('%j says what it leaves out', async (settings, wanted, options = []) => {
    expect((await importJoint(settings, { options })).leftOut).toContainEqual(expect.stringMatching(wanted));
  });

  test.each([
    [false, 1.5],
    [true, 1],
  ])('a slider falls to the end of its range; declared on the body: %s', async (fromDoor, height) => {
    const { level } = await importJoint({ limits: slider }, { fromDoor });
    expectNear((await play(level, 2000)).ends.Door.position, [1, height, 3], 0.01);
  });

  test("OMI's early form, which names two bodies, is read", async () => {
    const body = (name, x) => ({
      name,
      translation: [x, 0, 0],
      ...omi.node({ motion: omi.motion(), collider: omi.use(0) }),
    });
    const pin = {
      name: 'Pin',
      translation: [0.5, 0, 0],
      extensions: { OMI_physics_joint: { nodeA: 0, nodeB: 1, constraints: [0] } },
    };
    const extensions = {
      ...omi.file([CUBE]).extensions,
      OMI_physics_joint: { constraints: [{ linearAxes: [0, 1, 2] }] },
    };
    const { level } = await importNodes([body('Left', 0), body('Right', 2), pin], { extensions });
    expect(level.joints).toEqual({
      Pin: { type: 'ball', from: 'Left', to: 'Right', fromAnchor: [0.5, 0, 0], toAnchor: [-1.5, 0, 0] },
    });
  });
});

test('a seat gets a cushion, which moves with the body that it is on', async () => {
  const { node, use, file } = khronos;
  const OMI_seat = { back: [0, 0.4, -0.25], foot: [0, 0, 0.25], knee: [0, 0.4, 0.25], angle: 1.6 };
  const { level, leftOut } = await importNodes(
    [
      { name: 'Bench', translation: [3, 0, 0], scale: [2, 2, 2], extensions: { OMI_seat } },
      { name: 'Kart', ...node({ motion: { mass: 30 }, collider: use(0) }), children: [2] },
      { name: 'Driver', extensions: { OMI_seat } },
    ],
    file([CUBE]),
  );
  expect(leftOut).toEqual([]);
  expect(level.objects['Bench-seat']).toMatchObject({ position: [3, 0, 0] });
  expect(level.kinds['Bench-seat'].sit.position).toEqual([0, 0.8, -0.3]);
  expect(Math.abs(level.kinds['Bench-seat'].sit.rotation[1])).toBe(1);
  expect(level.objects['Driver-seat'].parent).toBe('Kart');
  await expect(importNodes([{ name: 'Stub', extensions: { OMI_seat: {} } }], {})).rejects.toThrow(/"Stub" needs both/);
});
