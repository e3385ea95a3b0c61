# Build with scripts/package.ts, which adds Electron and the packages with native code.
appId: dev.understudy.dock
productName: Understudy
artifactName: understudy-${version}-${os}-${arch}.${ext}
directories:
  output: release
  buildResources: resources/icons/app
publish: null

# Sandboxes, git and child processes need real paths, and with archives switched off Electron's fs reads a user's own
# *.asar files as the files that they are.
asar: false
electronLanguages: [en-US, en]

files:
  - bin/understudy.js
  - bin/runtime/version.js
  - dist
  - LICENSE

extraResources:
  # Copied apart from `files`, whose own filters would drop names such as .gitignore from the sample repositories.
  - from: resources
    to: app/resources
    filter: ["**", "!icons/app", "!launchers", "!**/__pycache__"]
  - from: resources/launchers
    to: bin

electronFuses:
  # The command line, the headless controller and the embedded engine all run as Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true

linux:
  target: [tar.gz, deb]
  executableName: understudy-dock
  # Wayland lets no window stay on top or choose its place.
  executableArgs: [--ozone-platform=x11]
  icon: resources/icons/app/512x512.png
  category: Development
  maintainer: Understudy contributors
deb:
  recommends: [git, bubblewrap]

mac:
  target: dmg
  category: public.app-category.developer-tools
  extendInfo:
    LSUIElement: true

win:
  target: nsis
