package whichwire.protobuf;

/** protobuf-javalite: the same calls, on another class path. */
public final class ProtobufLite extends Protobuf {
  /** This parser counts the root among its 100 levels. */
  @Override
  int maxDepth() {
    return 100;
  }
}
