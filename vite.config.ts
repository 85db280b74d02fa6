import { defineConfig } from 'vite';

/** One classic script and one stylesheet, so that a report can hold both inline. */
export default defineConfig({
  root: import.meta.dirname,
  publicDir: false,
  envDir: false,
  mode: 'production',
  define: { 'process.env.NODE_ENV': '"production"' },
  oxc: { jsx: { runtime: 'automatic', development: false } },
  build: {
    lib: {
      entry: 'src/viewer/page/main.tsx',
      formats: ['iife'],
      name: 'elenchus',
      fileName: () => 'viewer.js',
      cssFileName: 'viewer',
    },
    license: { fileName: 'LICENSES.md' },
    reportCompressedSize: false,
  },
});
