import { resolve } from 'node:path';
import type { StoreContext } from '../../store/backend.ts';
import { isAddress, shownLocation } from '../../store/location.ts';
import { openStore } from '../../store/store.ts';
import { StoreViews } from './store-views.ts';

/** The store at a location, which may not exist yet, or be deleted and made again. */
export class LiveStore {
  readonly location: string;
  private readonly context: StoreContext;
  private opened: Promise<StoreViews> | null = null;

  constructor(location: string, context: StoreContext = {}) {
    this.location = isAddress(location) ? location : resolve(location);
    this.context = context;
  }

  async views(): Promise<StoreViews> {
    const { opened } = this;
    if (opened === null) return this.reopen();
    const views = await opened;
    if (this.opened === opened && !(await views.store.isReplaced())) return views;
    // Another request may have opened the new store meanwhile.
    return this.opened === opened ? this.reopen() : this.views();
  }

  async close(): Promise<void> {
    const { opened } = this;
    this.opened = null;
    await opened?.then(({ store }) => store.close()).catch(() => {});
  }

  private reopen(): Promise<StoreViews> {
    const opened = this.close()
      .then(() => openStore(this.location, 'read', this.context))
      .then((store) => new StoreViews(store, shownLocation(this.location)));
    this.opened = opened;
    opened.catch(() => {
      if (this.opened === opened) this.opened = null;
    });
    return opened;
  }
}
