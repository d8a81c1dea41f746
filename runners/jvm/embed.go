// Package jvm embeds the JVM runner's sources.
package jvm

import "embed"

// Sources holds the harness, and a folder of adapters for each family of libraries.
//
//go:embed harness/*.java jackson/*.java gson/*.java protobuf/*.java flatbuffers/*.java
var Sources embed.FS

// Dependencies pins every jar, the indirect ones too. Each line is a family and group:artifact:version.
//
//go:embed dependencies.txt
var Dependencies string
