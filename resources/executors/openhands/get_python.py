"""Installs conda-forge's Python into the folder that is named, with no script of any package run."""

import asyncio
import os
import sys

import rattler


async def main(prefix):
    records = await rattler.solve(["conda-forge"], ["python 3.12.*"], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, execute_link_scripts=False, show_progress=False)


asyncio.run(main(sys.argv[1]))
# rattler's threads can crash an interpreter that is shutting down.
os._exit(0)
