"""Times one operation with timeit, sharing nothing with the runner.

For each line of input, it prints nanoseconds per call.

python with_timeit.py orjson|protobuf encode|decode PAYLOAD_FILE DESCRIPTOR_SET_FILE
"""

import sys
import timeit
from pathlib import Path

library, operation, payload_file, descriptors_file = sys.argv[1:]
bytes(30 << 20)  # once glibc has freed a large block it keeps its pages, as in a long-lived process
data = Path(payload_file).read_bytes()

READ_ACCOUNT = """
account = Account.FromString(data)
account.id, account.name, account.balance, account.available_funds
account.iban, account.currency, account.owner, account.owner_address
for t in account.transactions:
    t.id; t.transaction_type; t.transaction_date; t.booking_date; t.principal_disposal
    t.ordering_customer; t.beneficiary; t.beneficiary_account; t.details; t.amount
"""

if library == "orjson":
    import orjson

    value = orjson.loads(data)
    statement = {"encode": "orjson.dumps(value)", "decode": "orjson.loads(data)"}[operation]
else:
    from google.protobuf import descriptor_pb2, message_factory

    files = descriptor_pb2.FileDescriptorSet.FromString(Path(descriptors_file).read_bytes()).file
    Account = message_factory.GetMessages(files)["model.Account"]
    value = Account.FromString(data)
    statement = {"encode": "value.SerializeToString()", "decode": READ_ACCOUNT}[operation]

# timeit turns the garbage collector off, and an application has it on.
timer = timeit.Timer(statement, setup="import gc; gc.enable()", globals=globals())
calls = max(1, round(0.05 / (timer.timeit(50) / 50)))
print("ready", flush=True)
for _turn in sys.stdin:
    print(timer.timeit(calls) / calls * 1e9, flush=True)
