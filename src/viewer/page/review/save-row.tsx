import type { ReactNode } from 'react';

interface Props {
  isBusy: boolean;
  onCancel: () => void;
  /** Further buttons. */
  children?: ReactNode;
}

/** The buttons that end a form. */
export const SaveRow = ({ isBusy, onCancel, children }: Props) => (
  <div className="row">
    <button type="submit" className="button primary" disabled={isBusy}>
      Save
    </button>
    <button type="button" className="button" onClick={onCancel}>
      Cancel
    </button>
    {children}
  </div>
);
