#!/bin/sh
echo "static class Generated { public const string Messages = \"$WHICHWIRE_MESSAGES\"; }" >"$WHICHWIRE_OUT/Messages.cs"
