// Package jvm embeds the JVM runner's sources.
package jvm

import "embed"

// Sources holds the harness, the server, and a folder of adapters for each family of libraries.
//
//go:embed */*.java
var Sources embed.FS

// Properties are the server's settings.
//
//go:embed spring/application.properties
var Properties []byte

// Dependencies pins every jar, the indirect ones too. Each line is a set of jars and group:artifact:version.
//
//go:embed dependencies.txt
var Dependencies string
