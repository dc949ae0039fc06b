import { render } from 'preact';

render(<h1>Recado</h1>, document.body);
