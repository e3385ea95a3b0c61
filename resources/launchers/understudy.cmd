@echo off
rem The `understudy` command of a packaged app, whose own binary stands in for Node. Add this folder to PATH.
setlocal
set ELECTRON_RUN_AS_NODE=1
set ELECTRON_NO_ASAR=1
"%~dp0..\..\Understudy.exe" "%~dp0..\app\bin\understudy.js" %*
