import http.client
import sys
import urllib.error
import urllib.parse
import urllib.request

from gzip_replies import ASK_FOR_GZIP, read_body

for url in sys.argv[2:]:
    if sys.argv[1] == "urllib":
        try:
            response = urllib.request.urlopen(urllib.request.Request(url, headers=ASK_FOR_GZIP))
        except urllib.error.HTTPError as error:
            response = error
    else:
        parts = urllib.parse.urlsplit(url)
        connection = http.client.HTTPConnection(parts.netloc)
        connection.request("GET", parts.path, headers=ASK_FOR_GZIP)
        response = connection.getresponse()
    print(read_body(response).decode())
