# To-do items with dates, after Marcin Czachurski's SwiftBenchmarkJSON.
name: tasks
proto: tasks.proto
message: Tasks
objects: generated

fake:
  Tasks.tasks: {length: 100}
  Task.name: {chars: [12, 24]}
  Task.subtasks: {min: 0, max: 12}
  Task.weight: {min: 0.1, max: 20, decimals: 1}
  Task.children: {length: 3, as: word}
  Task.description: {chars: [356, 396]}
  Task.tags: {length: 5, as: word}

payloads:
  - {first: 100}
  - {single: true}
