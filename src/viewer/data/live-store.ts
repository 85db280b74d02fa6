import { resolve } from 'node:path';
import { openStore, storeIdentity } from '../../store/store.ts';
import { StoreViews } from './store-views.ts';

/** The store at a location, which may not exist yet, or be deleted and made again. */
export class LiveStore {
  readonly folder: string;
  private readonly location: string;
  private opened: { identity: number | null; views: Promise<StoreViews> } | null = null;

  constructor(location: string) {
    this.location = location;
    this.folder = resolve(location);
  }

  async views(): Promise<StoreViews> {
    const identity = storeIdentity(this.location);
    if (this.opened?.identity === identity) return this.opened.views;
    const views = this.close()
      .then(() => openStore(this.location, 'read'))
      .then((store) => new StoreViews(store, this.folder));
    this.opened = { identity, views };
    views.catch(() => {
      if (this.opened?.views === views) this.opened = null;
    });
    return views;
  }

  async close(): Promise<void> {
    const views = this.opened?.views;
    this.opened = null;
    await views?.then(({ store }) => store.close()).catch(() => {});
  }
}
