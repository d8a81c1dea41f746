# Pages of a text-heavy catalogue, after Dorin Danciu's 2017 benchmark on Vapor and an iPhone.
name: beers
proto: beers.proto
message: BeerList
objects: generated

fake:
  BeerList.beers: {length: 120}
  Beer.alcohol: {min: 3.5, max: 12, decimals: 1}
  Beer.name: {template: "{beername}"}
  Beer.brewedBy: {template: "{city} Brewing Company"}
  Beer.style: {template: "{beerstyle}"}
  Beer.availability: {values: [Year-round, Seasonal, Rotating, Limited release]}
  Beer.serving: {values: [Pint glass, Tulip, Snifter, Goblet, Mug]}
  Beer.details: {chars: [180, 450]}

payloads:
  - {first: 100}
  - {first: 0}
  - {first: 1}
  - {first: 5}
  - {first: 10}
  - {first: 15}
  - {first: 25}
  - {first: 40}
  - {first: 65}

routes:
  list: /beers
  get: /beers/{id}
paging:
  default_limit: 10
media_types:
  application/octet-stream: protobuf
  application/x-google-protobuf: protobuf
