import { Component, type ReactNode } from 'react';
import { Failure } from '../ui/notice.tsx';

/** Keeps a record that cannot be drawn from blanking the whole page. */
export class Boundary extends Component<{ children: ReactNode }, { error: Error | null }> {
  override state = { error: null };

  static getDerivedStateFromError(error: Error) {
    return { error: new Error(`This view could not be drawn: ${error.message}`) };
  }

  private readonly forget = (): void => this.setState({ error: null });

  override componentDidMount(): void {
    addEventListener('hashchange', this.forget);
  }

  override componentWillUnmount(): void {
    removeEventListener('hashchange', this.forget);
  }

  override render() {
    return this.state.error ? <Failure error={this.state.error} /> : this.props.children;
  }
}
