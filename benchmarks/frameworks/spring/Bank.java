package byhand;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.http.converter.protobuf.ProtobufHttpMessageConverter;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

/** The bank example as Spring's guide would write it. It shares only protoc's classes with whichwire's server. */
@SpringBootApplication(proxyBeanMethods = false)
@RestController
public class Bank {
  enum Type { Credit, Debit }

  record Transaction(
      long id, Type transactionType, String transactionDate, String bookingDate, String principalDisposal,
      String orderingCustomer, String beneficiary, String beneficiaryAccount, String details, double amount) {}

  record Account(
      long id, String name, double balance, double availableFunds, String iban, String currency, String owner,
      String ownerAddress, List<Transaction> transactions) {}

  record AccountList(List<Account> accounts) {}

  private final List<Account> accounts;

  Bank(JsonMapper mapper, @Value("${data}") String data) {
    accounts = mapper.readValue(Path.of(data), AccountList.class).accounts();
  }

  public static void main(String[] args) throws IOException {
    System.out.println("127.0.0.1:" + SpringApplication.run(Bank.class, args).getEnvironment().getProperty("local.server.port"));
    System.in.transferTo(OutputStream.nullOutputStream());
    System.exit(0);
  }

  @Bean
  static ProtobufHttpMessageConverter protobuf() {
    return new ProtobufHttpMessageConverter();
  }

  @GetMapping("/accountList")
  AccountList list(@RequestParam("limit") int limit) {
    return new AccountList(accounts.subList(0, Math.min(limit, accounts.size())));
  }

  @GetMapping(path = "/account/{id}", produces = "application/json")
  Account account(@PathVariable("id") long id) {
    return accounts.stream().filter(account -> account.id() == id).findFirst().orElseThrow();
  }

  @GetMapping(path = "/account/{id}", produces = "application/x-protobuf")
  proto.Account message(@PathVariable("id") long id) {
    Account account = account(id);
    proto.Account.Builder message = proto.Account.newBuilder()
        .setId(account.id())
        .setName(account.name())
        .setBalance(account.balance())
        .setAvailableFunds(account.availableFunds())
        .setIban(account.iban())
        .setCurrency(account.currency())
        .setOwner(account.owner())
        .setOwnerAddress(account.ownerAddress());
    for (Transaction transaction : account.transactions()) {
      message.addTransactions(proto.Transaction.newBuilder()
          .setId(transaction.id())
          .setTransactionTypeValue(transaction.transactionType().ordinal())
          .setTransactionDate(transaction.transactionDate())
          .setBookingDate(transaction.bookingDate())
          .setPrincipalDisposal(transaction.principalDisposal())
          .setOrderingCustomer(transaction.orderingCustomer())
          .setBeneficiary(transaction.beneficiary())
          .setBeneficiaryAccount(transaction.beneficiaryAccount())
          .setDetails(transaction.details())
          .setAmount(transaction.amount()));
    }
    return message.build();
  }
}
