"""The part of a move to Protobuf that a team writes. It describes its messages itself, so the test needs no protoc."""

from fastapi.encoders import jsonable_encoder
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format

SCHEMA = """name: "users.proto" syntax: "proto3"
message_type { name: "User"
  field { name: "id" number: 1 type: TYPE_INT64 }
  field { name: "name" number: 2 type: TYPE_STRING }
  field { name: "created" number: 3 type: TYPE_STRING } }
message_type { name: "Users"
  field { name: "items" number: 1 type: TYPE_MESSAGE type_name: ".User" label: LABEL_REPEATED } }"""

described = text_format.Parse(SCHEMA, descriptor_pb2.FileDescriptorProto()).SerializeToString()
types = descriptor_pool.Default().AddSerializedFile(described).message_types_by_name
User, Users = (message_factory.GetMessageClass(types[name]) for name in ["User", "Users"])


def encode(request, value):
    fields = jsonable_encoder(value)
    message = Users(items=fields) if isinstance(fields, list) else User(**fields)
    return message.SerializeToString()
