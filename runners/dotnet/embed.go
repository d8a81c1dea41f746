// Package dotnet embeds the .NET runner's sources.
package dotnet

import "embed"

// Sources holds the project without its generated files.
//
//go:embed Runner.csproj Harness/*.cs Libraries/*.cs Spelling/*.cs
var Sources embed.FS

// WebSources are the parts that need ASP.NET Core.
//
//go:embed Cbor/*.cs Server/*.cs
var WebSources embed.FS

// ProtobufSources are the parts that need NuGet.
//
//go:embed Protobuf/*.cs
var ProtobufSources embed.FS
