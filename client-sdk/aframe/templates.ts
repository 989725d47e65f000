import type { Object3D } from 'three';
import type { Player, RoomObject } from '../../shared/api/views.ts';
import type { Room } from '../core/api.ts';
import type { Avatar } from '../three/avatars.ts';
import type { RoomView } from '../three/view.ts';
import type { Entity, SceneElement } from './host.ts';

const PARTS = ['head', 'body', 'left', 'right'] as const;

function templatesIn(page: Document, attribute: string): Map<string, HTMLTemplateElement> {
  const templates = page.querySelectorAll<HTMLTemplateElement>(`template[${attribute}]`);
  return new Map(Array.from(templates, (template) => [template.getAttribute(attribute) ?? '', template]));
}

function checkNames(attribute: string, templates: Map<string, unknown>, known: readonly string[]): void {
  for (const name of templates.keys()) {
    if (!known.includes(name)) console.error(`handhold: ${attribute}="${name}" is not one of ${known.join(', ')}`);
  }
}

/** Makes entities for objects and players from the page's templates. */
export class Templates {
  readonly #scene: SceneElement;
  readonly #kinds: Map<string, HTMLTemplateElement>;
  readonly #parts: Map<string, HTMLTemplateElement>;
  readonly #made = new Map<Entity, string>();

  constructor(scene: SceneElement, room: Room) {
    this.#scene = scene;
    this.#kinds = templatesIn(scene.ownerDocument, 'data-handhold-kind');
    this.#parts = templatesIn(scene.ownerDocument, 'data-handhold-avatar');
    checkNames('data-handhold-kind', this.#kinds, Object.keys(room.world.definition.kinds));
    checkNames('data-handhold-avatar', this.#parts, PARTS);
  }

  mesh({ id, kind }: RoomObject): Object3D | null | undefined {
    const template = this.#kinds.get(kind);
    if (!template) return undefined;
    if (template.content.childElementCount === 0) return null;
    const entity = this.#stamp(template);
    entity.dataset.object = id;
    this.#made.set(entity, id);
    return entity.object3D;
  }

  /** `base` gives the parts that have no template. */
  avatar(player: Player, base: Avatar): Avatar {
    const entities = PARTS.flatMap((part) => {
      const template = this.#parts.get(part);
      return template ? [[part, this.#stamp(template)] as const] : [];
    });
    for (const [, entity] of entities) entity.dataset.player = player.id;
    return {
      ...base,
      ...Object.fromEntries(entities.map(([part, entity]) => [part, entity.object3D])),
      dispose(): void {
        for (const [, entity] of entities) entity.remove();
        base.dispose?.();
      },
    };
  }

  /** Removes the entities that no longer show an object. With no view, all of them. */
  sweep(view: RoomView | null): void {
    for (const [entity, id] of this.#made) {
      if (view?.meshOf(id) === entity.object3D) continue;
      entity.remove();
      this.#made.delete(entity);
    }
  }

  // The wrapper takes the pose, so that the template's own position, rotation and scale are kept.
  #stamp(template: HTMLTemplateElement): Entity {
    const page = this.#scene.ownerDocument;
    const entity = page.createElement('a-entity') as Entity;
    entity.append(page.importNode(template.content, true));
    return this.#scene.appendChild(entity);
  }
}
