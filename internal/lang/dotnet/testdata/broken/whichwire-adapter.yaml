name: broken
language: dotnet
