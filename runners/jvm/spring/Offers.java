package whichwire.spring;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;
import org.springframework.web.server.ResponseStatusException;
import tools.jackson.databind.json.JsonMapper;
import whichwire.Library;

/** Chooses a library for each format, and a media type for each request. */
class Offers {
  private final List<Offer> offers = new ArrayList<>();
  private final List<Map<String, Object>> described = new ArrayList<>();
  private final Map<String, String> chosen = new HashMap<>();

  /** An alias is any but a format's first media type, which alone a wildcard matches. */
  record Offer(MediaType mediaType, boolean alias, Store store) {
    Rank rank(List<MediaType> ranges) {
      Rank rank = Rank.NONE;
      for (int position = 0; position < ranges.size(); position++) {
        MediaType range = ranges.get(position);
        int specificity = range.isWildcardType() ? 1 : range.isWildcardSubtype() ? 2 : 3;
        boolean matches = range.equalsTypeAndSubtype(mediaType) || !alias && range.includes(mediaType);
        if (matches && specificity > rank.specificity()) {
          rank = new Rank(range.getQualityValue(), specificity, -position);
        }
      }
      return rank;
    }
  }

  private record Rank(double quality, int specificity, int earliness) {
    static final Rank NONE = new Rank(0, 0, 0);
    static final Comparator<Rank> ORDER =
        Comparator.comparingDouble(Rank::quality).thenComparingInt(Rank::specificity).thenComparingInt(Rank::earliness);
  }

  Offers(Config config, Data data, JsonMapper mapper) {
    Map<String, Store> stores = new HashMap<>();
    for (Stack stack : data.stacks()) {
      Library<Object> library = stack.library(mapper);
      described.add(library.describe(stack.name(), stack.version(), stack.catalog()));
      String earlier = chosen.get(library.format());
      if (earlier == null || config.libraries().contains(stack.name()) && !config.libraries().contains(earlier)) {
        chosen.put(library.format(), stack.name());
        stores.put(library.format(), new Store(stack, library, data, !"generated".equals(config.objects())));
      }
    }
    for (Config.Format format : config.formats()) {
      for (int i = 0; i < format.mediaTypes().size() && stores.containsKey(format.name()); i++) {
        offers.add(new Offer(MediaType.valueOf(format.mediaTypes().get(i)), i > 0, stores.get(format.name())));
      }
    }
  }

  List<Map<String, Object>> described() {
    return described;
  }

  Map<String, String> chosen() {
    return chosen;
  }

  Offer forReply(Enumeration<String> accept) {
    List<MediaType> ranges = parse(Collections.list(accept));
    if (ranges.isEmpty()) {
      return offers.get(0);
    }
    Offer best = null;
    Rank bestRank = Rank.NONE;
    for (Offer offer : offers) {
      Rank rank = offer.rank(ranges);
      if (rank.quality() > 0 && Rank.ORDER.compare(rank, bestRank) > 0) {
        best = offer;
        bestRank = rank;
      }
    }
    if (best == null) {
      throw refusal(HttpStatus.NOT_ACCEPTABLE);
    }
    return best;
  }

  Offer forBody(String contentType) {
    List<MediaType> named = parse(Collections.singletonList(contentType));
    for (Offer offer : offers) {
      if (named.size() == 1 && named.get(0).equalsTypeAndSubtype(offer.mediaType())) {
        return offer;
      }
    }
    throw refusal(HttpStatus.UNSUPPORTED_MEDIA_TYPE);
  }

  /** A header that can't be read counts as missing. */
  private static List<MediaType> parse(List<String> header) {
    try {
      return MediaType.parseMediaTypes(header);
    } catch (InvalidMediaTypeException unreadable) {
      return List.of();
    }
  }

  private ResponseStatusException refusal(HttpStatus status) {
    String types = MediaType.toString(offers.stream().map(Offer::mediaType).toList());
    return new ResponseStatusException(status, "the types on offer are " + types);
  }
}
