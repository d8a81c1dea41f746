global using Users;
