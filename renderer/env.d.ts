declare module '*.css';
declare module 'prismjs/components/*';

interface Window {
  understudy: import('../shared/bridge.ts').Bridge;
}
