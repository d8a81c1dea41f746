package whichwire.spring;

import java.util.List;

/** The way to the workload's list, in plain objects. The generated class is generated.Paging. */
public interface Records {
  /** The name of the whole payload's message. */
  String root();

  /** The name of a record's message. */
  String record();

  /** Returns the root itself where the workload has no list, and null where the data left it out. */
  List<?> of(Object root);

  /** Returns a copy of the root whose list is cut to the records from start up to end. */
  Object page(Object root, int start, int end);
}
